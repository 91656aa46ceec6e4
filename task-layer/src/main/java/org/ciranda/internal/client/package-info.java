/** The submitter's side of a job, which is the same on a node and on a client. Used on the loop alone. */
@NullMarked
package org.ciranda.internal.client;

import org.jspecify.annotations.NullMarked;
