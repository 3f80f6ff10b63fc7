/** Compiled for Java 8, so that it can speak on a Java that cannot load the rest of the plugin. */
@NullMarked
package io.github.sparkslurm.boot;

import org.jspecify.annotations.NullMarked;
