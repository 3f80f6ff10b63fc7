<component name="ProjectRunConfigurationManager">
  <configuration name="Run here" type="MavenRunConfiguration" factoryName="Maven">
    <MavenSettings>
      <option name="myGeneralSettings"/>
      <option name="myRunnerSettings"/>
      <option name="myRunnerParameters">
        <MavenRunnerParameters>
          <option name="goals">
            <list>
              <option value="package"/>
              <option value="slurm:run"/>
            </list>
          </option>
          <option name="workingDirPath" value="$PROJECT_DIR$"/>
        </MavenRunnerParameters>
      </option>
    </MavenSettings>
    <method v="2"/>
  </configuration>
</component>
