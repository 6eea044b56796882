package io.rollcall.engine.journal;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.rollcall.platform.app.InstanceSettings;
import io.rollcall.platform.app.Snapshot;
import io.rollcall.platform.redis.Stamps;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** This instance. It is its data directory: the id lives there with the journal, and one process at a time holds it. */
@Singleton
public final class Instance {
    @RegisterForReflection
    record Identity(String id) {}

    private final Path dataDir;
    private final ObjectMapper json;
    private final FileChannel lock;
    private final String id;

    Instance(InstanceSettings settings, ObjectMapper json) throws IOException {
        this.json = json;
        dataDir = Files.createDirectories(settings.dataDir());
        lock = FileChannel.open(dataDir.resolve("instance.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new ConfigurationException(
                    "Another Rollcall is using %s; give each instance its own ROLLCALL_DATA_DIR".formatted(dataDir));
        }
        Snapshot<Identity> stored = snapshot("instance-1.json", Identity.class);
        Optional<Identity> known = stored.read();
        id = known.map(Identity::id).orElseGet(Stamps::random);
        if (known.isEmpty()) {
            stored.write(new Identity(id));
        }
    }

    public String id() {
        return id;
    }

    public Path dataDir() {
        return dataDir;
    }

    /** The small file of this name in the data directory. */
    public <T> Snapshot<T> snapshot(String name, Class<T> type) {
        return new Snapshot<>(dataDir.resolve(name), type, json);
    }

    @PreDestroy
    void unlock() throws IOException {
        lock.close();
    }
}
