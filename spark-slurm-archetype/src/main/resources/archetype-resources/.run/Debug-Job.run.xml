<component name="ProjectRunConfigurationManager">
  <configuration name="Debug Job" type="Application" factoryName="Application">
    <option name="MAIN_CLASS_NAME" value="${package}.Job"/>
    <option name="INCLUDE_PROVIDED_SCOPE" value="true"/>
    <option name="VM_PARAMETERS" value="-Dspark.driver.host=127.0.0.1 -Dspark.ui.enabled=false @java.opens@"/>
    <module name="${artifactId}"/>
    <method v="2">
      <option name="Make" enabled="true"/>
    </method>
  </configuration>
</component>
