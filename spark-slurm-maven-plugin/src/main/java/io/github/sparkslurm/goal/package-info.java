/** What each goal does, from settings to an outcome, without Maven's types. */
@NullMarked
package io.github.sparkslurm.goal;

import org.jspecify.annotations.NullMarked;
