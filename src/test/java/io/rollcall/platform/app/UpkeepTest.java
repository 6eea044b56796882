package io.rollcall.platform.app;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.rollcall.platform.redis.RedisDown;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class UpkeepTest {
    @Test
    void taskThatFailsRunsAgain() throws InterruptedException {
        var runs = new CountDownLatch(3);
        var upkeep = new Upkeep("test", 1);
        try {
            upkeep.every(1, () -> {
                runs.countDown();
                throw new RedisDown("it is away");
            });

            assertTrue(runs.await(60, TimeUnit.SECONDS));
        } finally {
            upkeep.shutdownNow();
        }
    }
}
