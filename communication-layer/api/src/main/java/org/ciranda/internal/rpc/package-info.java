/** Messages, requests and replies over a transport that may lose frames. */
@NullMarked
package org.ciranda.internal.rpc;

import org.jspecify.annotations.NullMarked;
