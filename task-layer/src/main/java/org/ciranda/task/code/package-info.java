/** Users' code and values: packing them at the submitter, and loading them on a node. None of it runs on the loop. */
@NullMarked
package org.ciranda.task.code;

import org.jspecify.annotations.NullMarked;
