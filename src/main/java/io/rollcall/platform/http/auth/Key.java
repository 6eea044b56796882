package io.rollcall.platform.http.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;

/** One secret and all that the settings grant it, for every app or app by app. */
public final class Key {
    private static final String APPS = "/v1/apps";
    private static final String DEFAULT_APP_ROUTES = "/api/active/";

    private final byte[] secret;
    private final Map<String, Grant> byApp = new HashMap<>();
    private Grant everywhere = Grant.NONE;

    Key(String secret) {
        this.secret = secret.getBytes(UTF_8);
    }

    void grant(Grant grant) {
        everywhere = everywhere.or(grant);
        byApp.replaceAll((app, own) -> own.or(grant));
    }

    void grant(String app, Grant grant) {
        byApp.put(app, forApp(app).or(grant));
    }

    /** Takes a time that depends on the length of {@code shown} alone. */
    boolean is(byte[] shown) {
        return MessageDigest.isEqual(shown, secret);
    }

    Grant forApp(String app) {
        return byApp.getOrDefault(app, everywhere);
    }

    /** The apps that have a grant of their own for this role. */
    List<String> appsAllowing(String role) {
        return byApp.keySet().stream().filter(app -> forApp(app).allows(role)).toList();
    }

    /** Tells keys apart in a log: the start of the key's SHA-256. */
    String fingerprint() {
        return DigestUtils.sha256Hex(secret).substring(0, 8);
    }

    /** The path must be the normalised one, which is what routes are matched against. */
    public Grant forPath(String path) {
        if (byApp.isEmpty()) {
            return everywhere;
        }
        if (path.startsWith(DEFAULT_APP_ROUTES)) {
            return forApp("default");
        }
        if (path.equals(APPS) || path.equals(APPS + "/")) {
            return everywhere.or(Grant.of(appsAllowing(Role.READ).isEmpty() ? Role.INGEST : Role.READ));
        }
        if (path.startsWith(APPS + "/")) {
            int start = APPS.length() + 1;
            int end = path.indexOf('/', start);
            return forApp(path.substring(start, end < 0 ? path.length() : end));
        }
        return everywhere;
    }
}
