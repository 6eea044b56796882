package io.rollcall.platform.http.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.runtime.configuration.ConfigurationException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The configured keys. */
@Singleton
public final class Keys {
    private static final String BEARER = "Bearer ";
    private static final Pattern ENTRY = Pattern.compile("(?:([^:\\s]+):)?([!-9;-~]+)");

    private final Key[] all;

    Keys(AuthSettings settings, PeerToken peers) {
        Map<String, Key> keys = new HashMap<>();
        add(keys, Role.READ, settings.readKeys().orElse(List.of()));
        add(keys, Role.WRITE, settings.writeKeys().orElse(List.of()));
        add(keys, Role.ADMIN, settings.adminKeys().orElse(List.of()));
        // With no such key, the digest that peers show would be no secret.
        boolean peersHaveSecret = !keys.isEmpty() || settings.peerKey().isPresent();
        add(keys, Role.INGEST, settings.ingestKeys().orElse(List.of()));
        add(keys, Role.ANALYST, settings.analystKeys().orElse(List.of()));
        add(keys, Role.MODERATE, settings.moderateKeys().orElse(List.of()));
        add(keys, Role.BACKUP, settings.backupKeys().orElse(List.of()));
        if (keys.containsKey(peers.key())) {
            throw new ConfigurationException("ROLLCALL_AUTH_PEER_KEY is also an API key; give it a value of its own");
        }
        if (!keys.isEmpty() && peersHaveSecret) {
            keys.computeIfAbsent(peers.key(), Key::new).grant(Grant.of(Role.PEER));
        }
        this.all = keys.values().toArray(Key[]::new);
    }

    boolean none() {
        return all.length == 0;
    }

    @Nullable
    public Key shownBy(HttpServerRequest request) {
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return null;
        }
        return find(header.substring(BEARER.length()));
    }

    /** Compares with every key, so that the time taken does not tell which one matched. */
    @Nullable
    Key find(String secret) {
        byte[] shown = secret.strip().getBytes(UTF_8);
        Key found = null;
        for (Key key : all) {
            if (key.is(shown)) {
                found = key;
            }
        }
        return found;
    }

    private static void add(Map<String, Key> keys, String role, List<String> entries) {
        Grant grant = Grant.of(role);
        for (int i = 0; i < entries.size(); i++) {
            Matcher entry = ENTRY.matcher(entries.get(i).strip());
            if (!entry.matches()) {
                throw new ConfigurationException(("Entry %d of ROLLCALL_AUTH_%s_KEYS is neither KEY nor app:KEY;"
                                + " a key is printable ASCII with no blank, comma or colon")
                        .formatted(i + 1, role.toUpperCase(Locale.ROOT)));
            }
            Key key = keys.computeIfAbsent(entry.group(2), Key::new);
            if (entry.group(1) == null) {
                key.grant(grant);
            } else {
                key.grant(entry.group(1), grant);
            }
        }
    }
}
