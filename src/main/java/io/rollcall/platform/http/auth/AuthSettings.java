package io.rollcall.platform.http.auth;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Optional;

/** Who may call. Each key is {@code KEY}, good for all apps, or {@code app:KEY}. */
@ConfigMapping(prefix = "rollcall.auth")
public interface AuthSettings {
    /** Keys that send events, and do nothing else. */
    Optional<List<String>> ingestKeys();

    /** Keys that ask questions. */
    Optional<List<String>> readKeys();

    /** Keys that also record. */
    Optional<List<String>> writeKeys();

    /** Keys that ask questions, and save audiences and reports. */
    Optional<List<String>> analystKeys();

    /** Keys that ask questions, and change the blacklist and whitelist. */
    Optional<List<String>> moderateKeys();

    /** Keys that ask questions, and take backups. */
    Optional<List<String>> backupKeys();

    /** Keys that may do everything. */
    Optional<List<String>> adminKeys();

    /** The key that instances show each other, in place of one derived from the read, write and admin keys. */
    Optional<String> peerKey();

    /** Lets a service with no keys listen beyond loopback. */
    @WithDefault("false")
    boolean open();

    /** The host names that a service with no keys answers to, besides localhost and IP addresses. */
    Optional<List<String>> hosts();
}
