package io.rollcall.platform.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/**
 * A Lua script from {@code src/main/resources/io/rollcall}. A line {@code --include engine/bitmap/bits.lua} stands for that
 * file, once. Keep a script in a static field, so that the native image reads it at build time.
 */
public final class Script {
    private static final Pattern INCLUDE = Pattern.compile("^--include (\\S+)$", Pattern.MULTILINE);

    private static final byte[] TWO = {'2'};
    private static final byte[][] FIRST_KEYS = keys("a");
    private static final byte[][] SECOND_KEYS = keys("b");

    private final String name;
    private final String source;
    private final byte[] sha;
    private final boolean irreplaceable;

    /** Reads a script by a path such as {@code engine/query/count.lua}. */
    public Script(String path) {
        this(path, false);
    }

    /** A script whose every call is {@linkplain Call#irreplaceable irreplaceable}. */
    public static Script irreplaceable(String path) {
        return new Script(path, true);
    }

    private Script(String path, boolean irreplaceable) {
        this.irreplaceable = irreplaceable;
        name = path.replaceFirst(".*?([^/]+/[^/]+)\\.lua", "$1");
        source = read(path, new HashSet<>());
        sha = DigestUtils.sha1Hex(source).getBytes(UTF_8);
    }

    /**
     * Starts a call whose script may touch any key of one partition.
     *
     * <p>The two keys that it declares never exist. While the partition's slot moves, that makes the old node pass the
     * call on and the new one put it off, so no script ever sees half of a partition.
     */
    public Call on(int partition) {
        Request request = Request.cmd(Command.EVALSHA)
                .arg(sha)
                .arg(TWO)
                .arg(FIRST_KEYS[partition])
                .arg(SECOND_KEYS[partition]);
        Call call = new Call(name, partition, request, this);
        return irreplaceable ? call.irreplaceable() : call;
    }

    Request load() {
        return Request.cmd(Command.SCRIPT).arg("LOAD").arg(source);
    }

    private static byte[][] keys(String name) {
        return Partitions.all()
                .mapToObj(partition -> (Partitions.prefix(partition) + name).getBytes(UTF_8))
                .toArray(byte[][]::new);
    }

    private static String read(String path, Set<String> included) {
        if (!included.add(path)) {
            return "";
        }
        String source = Uncheck.get(
                () -> IOUtils.resourceToString("io/rollcall/" + path, UTF_8, Script.class.getClassLoader()));
        return INCLUDE.matcher(source).replaceAll(line -> Matcher.quoteReplacement(read(line.group(1), included)));
    }
}
