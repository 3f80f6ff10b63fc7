<?xml version="1.0" encoding="UTF-8"?>
<launchConfiguration type="org.eclipse.m2e.Maven2LaunchConfigurationType">
  <stringAttribute key="M2_GOALS" value="package slurm:bench"/>
  <stringAttribute key="org.eclipse.jdt.launching.WORKING_DIRECTORY" value="#[[${workspace_loc:/]]#${artifactId}}"/>
</launchConfiguration>
