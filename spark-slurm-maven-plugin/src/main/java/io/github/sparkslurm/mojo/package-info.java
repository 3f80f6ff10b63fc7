/** The goals as Maven sees them: settings in, one call, findings out. Only this package knows Maven. */
@NullMarked
package io.github.sparkslurm.mojo;

import org.jspecify.annotations.NullMarked;
