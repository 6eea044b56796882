package io.rollcall.platform.redis;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.quarkus.test.junit.QuarkusTest;
import io.rollcall.testing.TestRedis;
import io.vertx.redis.client.Command;
import jakarta.inject.Inject;
import org.junit.jupiter.api.Test;

@QuarkusTest
class PermissionsTest {
    @Inject
    RedisCalls calls;

    @Test
    void commandThatAScriptMayNotRunIsAPermissionError() {
        var key = Partitions.prefix(0) + "denied";
        var redis = TestRedis.holderOf(key);
        var user = redis.call("ACL", "GETUSER", "rollcall") == null ? "default" : "rollcall";
        redis.call("ACL", "SETUSER", user, "-llen");
        try {
            var down = assertThrows(RedisDown.class, () -> calls.await(Call.evenAtMaxmemory(Command.LLEN, key)));

            assertTrue(down.reason().startsWith("NOPERM"), down::reason);
        } finally {
            redis.call("ACL", "SETUSER", user, "+llen");
        }
    }
}
