/** Who may talk, and how nobody else can listen: certificates, and TLS 1.3 over any middleware's links. */
@NullMarked
package org.ciranda.internal.tls;

import org.jspecify.annotations.NullMarked;
