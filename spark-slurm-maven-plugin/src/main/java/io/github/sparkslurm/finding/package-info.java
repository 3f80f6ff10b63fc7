/** What the product tells its user: one type for checks, lint and diagnosis, and one way to show it. */
@NullMarked
package io.github.sparkslurm.finding;

import org.jspecify.annotations.NullMarked;
