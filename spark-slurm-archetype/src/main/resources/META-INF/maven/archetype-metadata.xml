<?xml version="1.0" encoding="UTF-8"?>
<archetype-descriptor xmlns="https://maven.apache.org/plugins/maven-archetype-plugin/archetype-descriptor/1.1.0" name="spark-slurm-archetype">
  <requiredProperties>
    <requiredProperty key="sparkVersion">
      <defaultValue>3.5.5</defaultValue>
      <validationRegex>[34](\.\d+){0,2}</validationRegex>
    </requiredProperty>
    <!-- Archetypes drop a file named .gitignore, so its name is spelled by a property. -->
    <requiredProperty key="gitignore">
      <defaultValue>.gitignore</defaultValue>
    </requiredProperty>
  </requiredProperties>
  <fileSets>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>src/main/java</directory>
    </fileSet>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>src/test/java</directory>
    </fileSet>
    <fileSet encoding="UTF-8">
      <directory>src</directory>
      <includes>
        <include>main/slurm/**</include>
        <include>*/resources/**</include>
      </includes>
    </fileSet>
    <fileSet filtered="true" encoding="UTF-8">
      <directory></directory>
      <includes>
        <include>.run/*</include>
        <include>.vscode/*</include>
        <include>.eclipse/*</include>
      </includes>
    </fileSet>
    <fileSet encoding="UTF-8">
      <directory></directory>
      <includes>
        <include>*.md</include>
        <include>__gitignore__</include>
      </includes>
    </fileSet>
  </fileSets>
</archetype-descriptor>
