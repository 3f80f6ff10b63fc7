/** Compiled for Java 8, so that it can speak on a Java that cannot load the rest of the plugin. */
package io.github.sparkslurm.boot;
