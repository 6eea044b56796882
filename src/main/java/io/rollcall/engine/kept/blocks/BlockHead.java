package io.rollcall.engine.kept.blocks;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.VarintReader;
import java.util.List;

/**
 * The tables by which a block's groups say what they are. A <i>kind</i> is an event's name, with or without an amount. The
 * tags are numbered apart, since they mostly stay the same from one of a user's events to the next.
 */
final class BlockHead {
    private final byte[] content;
    private final String[] parts;
    private final long[] partHashes;

    /** Twice the name's index among the parts, plus 1 if it has an amount. */
    private final int[] kinds;

    private final int[] tagSetStarts;
    private final long[] tagSetHashes;

    BlockHead(KeptBlock block) {
        content = block.content();
        VarintReader in = new VarintReader(content, 0);
        parts = new String[in.count()];
        partHashes = new long[parts.length];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = in.ascii();
            partHashes[i] = Combination.hashOf(parts[i]);
        }
        kinds = new int[in.count()];
        for (int i = 0; i < kinds.length; i++) {
            kinds[i] = in.integer();
        }
        tagSetStarts = new int[in.count()];
        tagSetHashes = new long[tagSetStarts.length];
        for (int i = 0; i < tagSetStarts.length; i++) {
            tagSetStarts[i] = in.position();
            for (int left = in.count(); left > 0; left--) {
                tagSetHashes[i] += partHashes[in.integer()];
            }
        }
    }

    int kinds() {
        return kinds.length;
    }

    String name(int kind) {
        return parts[kinds[kind] >> 1];
    }

    boolean hasAmount(int kind) {
        return (kinds[kind] & 1) != 0;
    }

    /** See {@link Combination#hash}. */
    long hash(int kind, int tagSet) {
        return partHashes[kinds[kind] >> 1] + tagSetHashes[tagSet];
    }

    /** See {@link Combination#ownParts}. */
    List<String> parts(int kind, int tagSet) {
        VarintReader in = new VarintReader(content, tagSetStarts[tagSet]);
        String[] own = new String[1 + in.count()];
        own[0] = name(kind);
        for (int n = 1; n < own.length; n++) {
            own[n] = parts[in.integer()];
        }
        return List.of(own);
    }
}
