/** What the commands that submit a job share: its options, waiting for it, and showing its results. */
@NullMarked
package org.ciranda.cli.submit;

import org.jspecify.annotations.NullMarked;
