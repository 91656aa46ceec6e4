package org.ciranda.internal.worker.code;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Which files of a class-path entry are sent to nodes. Configuration is not sent, since it may hold passwords. */
enum ShippingFilter implements Predicate<String> {
    /** What the user has named, or what came here as a job's code. */
    EVERYTHING,

    /** The application's own: everything but configuration. */
    APPLICATION,

    /** Any other jar. Settings inside its packages are taken to be its own tables and messages. */
    LIBRARY,

    /** The working folder or one above it, as after {@code -cp .}, where anything may lie. */
    CLASSES;

    private static final Pattern SECRET = Pattern.compile(
            "(?i)(.*/)?(\\.[^/]+(/.*)?|id_(rsa|ecdsa|ed25519)|[^/]*\\.(invite|pem|key|jks|p12|pfx|keystore|env))|(BOOT|WEB)-INF/.*");
    private static final Pattern SETTINGS = Pattern.compile(
            "(?i).*\\.(properties|ya?ml|conf|cfg|config|ini|toml|xml)|(.*/)?[^/]*(config|settings|secret|credential|password)[^/]*\\.(json|txt)");
    private static final Pattern OUTSIDE_PACKAGES = Pattern.compile("(config/.*|[^/]*)(?<!reference\\.conf)");

    @Override
    public boolean test(String name) {
        return switch (this) {
            case EVERYTHING -> true;
            case CLASSES -> name.endsWith(".class") && !matches(SECRET, name);
            case APPLICATION ->
                !matches(SECRET, name) && (!matches(SETTINGS, name) || name.startsWith("META-INF/services/"));
            case LIBRARY -> !matches(SECRET, name) && !(matches(SETTINGS, name) && matches(OUTSIDE_PACKAGES, name));
        };
    }

    private static boolean matches(Pattern pattern, String name) {
        return pattern.matcher(name).matches();
    }
}
