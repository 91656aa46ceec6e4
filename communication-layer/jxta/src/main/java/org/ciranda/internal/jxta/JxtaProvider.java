package org.ciranda.internal.jxta;

import org.ciranda.comm.Middleware;

/** Offers JXTA under the name {@code jxta}. Nothing of JXTA is loaded until it is opened. */
public final class JxtaProvider implements Middleware.Provider {
    @Override
    public String name() {
        return "jxta";
    }

    @Override
    public Middleware open() {
        return new JxtaMiddleware();
    }
}
