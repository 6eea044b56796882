package io.rollcall.platform.http.auth;

import io.rollcall.platform.http.browser.CrossOrigin;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The roles that a known key holds on one route. */
public record Grant(Set<String> roles) {
    static final Grant NONE = new Grant(Set.of());
    private static final Grant ADMIN = of(Role.ADMIN);

    /** A role, with those that it includes. */
    static Grant of(String role) {
        return new Grant(
                switch (role) {
                    case Role.ADMIN -> Set.copyOf(Role.ALL);
                    case Role.WRITE -> Set.of(role, Role.READ, Role.INGEST);
                    case Role.ANALYST, Role.MODERATE, Role.BACKUP -> Set.of(role, Role.READ);
                    default -> Set.of(role);
                });
    }

    /** A service with no keys trusts every caller but another site's page. */
    static Grant withNoKeys(HttpServerRequest request) {
        return CrossOrigin.foreignOrigin(request) == null ? ADMIN : of(Role.INGEST);
    }

    Grant or(Grant other) {
        return new Grant(Stream.concat(roles.stream(), other.roles.stream()).collect(Collectors.toUnmodifiableSet()));
    }

    public boolean allows(String role) {
        return roles.contains(role);
    }

    /** Strongest first. */
    public List<String> listed() {
        return Role.ALL.stream().filter(this::allows).toList();
    }

    public String strongest() {
        return listed().stream().findFirst().orElse(allows(Role.PEER) ? Role.PEER : "none");
    }
}
