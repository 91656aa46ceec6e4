/**
 * The function of a {@code run} job, and what a node does with one row. These classes are shipped with the job.
 *
 * <p>The serializable ones are stored in durable jobs' logs under their full names. So their names, their package and
 * their fields must not change.
 */
@NullMarked
package org.ciranda.cli.run;

import org.jspecify.annotations.NullMarked;
