/** The commands that list, show, attach to, cancel and prune jobs. */
@NullMarked
package org.ciranda.cli.jobs;

import org.jspecify.annotations.NullMarked;
