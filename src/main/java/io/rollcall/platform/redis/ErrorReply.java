package io.rollcall.platform.redis;

import java.util.Set;
import java.util.regex.Pattern;

/** An error that Redis answered with. */
record ErrorReply(String text) {
    private static final Set<String> OUTAGES = Set.of(
            "BUSY",
            "CLUSTERDOWN",
            "CONNECTION_CLOSED",
            "LOADING",
            "MASTERDOWN",
            "MISCONF",
            "NOREPLICAS",
            "OOM",
            "READONLY",
            "NOAUTH",
            "NOPERM",
            "MOVED",
            "ASK",
            "TRYAGAIN",
            "NOSCRIPT");

    /** How Redis 7.0 and its successors word a {@code NOPERM} that a script meets. */
    private static final Pattern DENIED_IN_SCRIPT =
            Pattern.compile("^ERR (The user executing the script|ACL failure in script)");

    /** Brings an error's code to its start. After ASKING, the client reports one under its place in the batch. */
    static ErrorReply of(String reply) {
        String unbatched = reply.replaceFirst("^ERR \\[\\d+] ", "");
        return new ErrorReply(DENIED_IN_SCRIPT.matcher(unbatched).replaceFirst("NOPERM $1"));
    }

    String code() {
        return text.split("\\s", 2)[0];
    }

    /** Whether it says that Redis cannot serve just now, and not that the command is wrong. */
    boolean passes() {
        return OUTAGES.contains(code());
    }

    RuntimeException failure(Call call) {
        return passes() ? new RedisDown(text) : new IllegalStateException("Redis rejected " + call.name + ": " + text);
    }
}
