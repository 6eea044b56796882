package io.rollcall.engine.kept.blocks;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.VarintWriter;
import io.rollcall.platform.ids.Position;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Some {@link Group groups} in their order, as three parts that each end in a checksum. The head has the names and
 * tags, the body has each group and its count, and the rest has the copies, which most readers need not fetch.
 * See {@code docs/changing/storage.md}.
 *
 * @param content the block, or its first parts
 * @param headEnd with {@code bodyEnd}, the index at which that part ends
 */
@SuppressWarnings("ArrayRecordComponent") // No one changes or compares it.
public record KeptBlock(byte[] content, int headEnd, int bodyEnd) {
    // The flags of a group in the body, below its kind.
    static final int COUNTED = 1;
    static final int NEW_USER = 2;
    static final int NEW_TAGS = 4;
    static final int GROUP_FLAGS = 3;

    // The flags of a copy, below its origin.
    static final int MORE = 1;
    static final int OUTDONE = 2;
    static final int TIMES = 4;
    static final int SHORT_ID = 8;
    static final int LONG_ID = 16;
    static final int COPY_FLAGS = 5;

    private static final Pattern ORIGIN = Pattern.compile("|[0-9a-z]{4,32}");

    /** The groups of a block from outside, such as a backup. It fails unchecked unless each could have been written. */
    public List<Group> checkedGroups() {
        require(isSound() && content.length > bodyEnd);
        Set<List<String>> combinations = new HashSet<>();
        List<Group> groups = new ArrayList<>();
        Set<String> origins = new HashSet<>();
        for (BlockCursor at = new BlockCursor(this, null, new BitSet()); at.next(); ) {
            require(at.user() >= 0 && at.user() < Position.SEGMENT_BITS && at.time() >= 0);
            for (Copy copy : at.copies()) {
                require(copy.times() > 0);
                origins.add(copy.origin());
            }
            Group group = at.group();
            if (combinations.add(group.parts())) {
                require(Combination.parse(String.join("", group.parts()))
                        .ownParts()
                        .equals(group.parts()));
            }
            groups.add(group);
        }
        require(origins.stream().allMatch(ORIGIN.asMatchPredicate()));
        return groups;
    }

    /** Whether each part that it has is as it was written. */
    public boolean isSound() {
        return isSound(0, headEnd)
                && isSound(headEnd, bodyEnd)
                && (content.length <= bodyEnd || isSound(bodyEnd, content.length));
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new IllegalArgumentException("events that no app can have");
        }
    }

    private boolean isSound(int from, int to) {
        int end = to - Integer.BYTES;
        return from <= end
                && to <= content.length
                && VarintWriter.checksum(ByteBuffer.wrap(content, from, end - from))
                        == ByteBuffer.wrap(content).getInt(end);
    }
}
