package io.rollcall.feature.backup;

import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.RedisDown;
import io.rollcall.platform.redis.Script;
import io.rollcall.platform.redis.Topology;
import jakarta.inject.Singleton;

/**
 * Notices what no single call does. After a failover or a move of slots, a scan goes on with keys missed, and a
 * restore with its last writes lost. Its method and its check block.
 */
@Singleton
record BackupConsistency(RedisCalls calls, Topology topology) {
    private static final Script PRESENT = new Script("feature/backup/present.lua");

    /** Reaches every partition, and returns a check that they have all stayed where they are. */
    Runnable fromNow() {
        reachAll();
        long disruptions = topology.disruptions();
        return () -> {
            reachAll();
            if (topology.disruptions() != disruptions) {
                throw new RedisDown("a master restarted, failed over or moved its slots meanwhile; begin again");
            }
        };
    }

    private void reachAll() {
        calls.awaitAll(Partitions.all().mapToObj(PRESENT::on).toList());
    }
}
