package io.rollcall.platform.http.body;

import io.quarkus.runtime.configuration.MemorySize;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;

/** What request bodies may cost. */
@ConfigMapping(prefix = "rollcall.http")
public interface HttpSettings {
    /** The heap for bodies of events. Other JSON bodies have as much again, and those with their key inside half as much. */
    @WithDefault("32M")
    MemorySize bodyMemory();

    /** The values, names and brackets in one JSON body, other than a batch of events. */
    @WithDefault("1048576")
    long jsonTokens();

    /** The longest wait for the next 16 KiB of a body, or for its end; also for a client to read on in a download. */
    @WithDefault("30s")
    Duration uploadTimeout();
}
