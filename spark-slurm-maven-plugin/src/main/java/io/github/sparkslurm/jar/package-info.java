/** The program as bytes: building the fat jar, and reading the classes in a jar or a folder. */
@NullMarked
package io.github.sparkslurm.jar;

import org.jspecify.annotations.NullMarked;
