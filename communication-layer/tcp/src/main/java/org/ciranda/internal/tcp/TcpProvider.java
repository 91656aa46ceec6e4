package org.ciranda.internal.tcp;

import org.ciranda.comm.Middleware;

/** Offers TCP under the name {@code tcp}. */
public final class TcpProvider implements Middleware.Provider {
    @Override
    public String name() {
        return "tcp";
    }

    @Override
    public Middleware open() {
        return new TcpMiddleware();
    }
}
