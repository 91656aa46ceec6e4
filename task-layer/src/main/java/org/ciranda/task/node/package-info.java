/** Where the task layer's parts are put together on one node. */
@NullMarked
package org.ciranda.task.node;

import org.jspecify.annotations.NullMarked;
