package org.ciranda.internal.tls;

import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.X509TrustManager;

/** Admits exactly the chains peer → site → this grid. Names and dates play no part. */
record GridTrustManager(PublicKey grid) implements X509TrustManager {
    static final String STRANGER = "it belongs to another grid";

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        // The grid's own certificate signs itself, and allows a longer path: it must not pass for a site's.
        if (chain.length != 2 || chain[1].getBasicConstraints() != 0) {
            throw new CertificateException(STRANGER);
        }
        try {
            chain[1].verify(grid);
            chain[0].verify(chain[1].getPublicKey());
        } catch (GeneralSecurityException e) {
            throw new CertificateException(STRANGER, e);
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }
}
