package io.rollcall.engine.kept.blocks;

import io.rollcall.engine.model.Combination;
import io.rollcall.engine.rows.VarintWriter;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The ids and users of some groups, as the scripts in {@code engine/kept} take them. */
public final class IdClaims {
    private static final int USER_BYTES = 3;
    private static final int COUNT_BYTES = 3;
    private static final int FINGERPRINT_BYTES = 3;

    private IdClaims() {}

    /** The offset of each user, whether they have an id or not. */
    public static byte[] users(List<Group> groups) {
        VarintWriter out = new VarintWriter();
        int last = -1;
        for (Group group : groups) {
            if (group.user() != last) {
                last = group.user();
                out.fixed(last, USER_BYTES);
            }
        }
        return out.toArray();
    }

    /** For each user who has any: their offset, the number of their copies that claim an id, and an entry for each. */
    public static byte[] of(LocalDate day, List<Group> groups) {
        VarintWriter out = new VarintWriter();
        Map<String, Long> names = new HashMap<>();
        long epoch = Group.epochOf(day);
        for (int from = 0, to = 0; from < groups.size(); from = to) {
            int user = groups.get(from).user();
            int claims = 0;
            for (; to < groups.size() && groups.get(to).user() == user; to++) {
                for (Copy copy : groups.get(to).copies()) {
                    claims += copy.claims() ? 1 : 0;
                }
            }
            if (claims > 0) {
                out.fixed(user, USER_BYTES);
                out.fixed(claims, COUNT_BYTES);
                for (Group group : groups.subList(from, to)) {
                    write(out, group, epoch, names.computeIfAbsent(group.parts().get(0), Combination::hashOf));
                }
            }
        }
        return out.toArray();
    }

    /** An entry is a hash of the name and id, a fingerprint of all else that the event has, and the day of its arrival. */
    private static void write(VarintWriter out, Group group, long epoch, long name) {
        long fingerprint = LongIntMap.mix(group.hash() + LongIntMap.mix(group.amount()) + epoch + group.time());
        for (Copy copy : group.copies()) {
            if (copy.claims()) {
                out.fixed(copy.id() + name, Long.BYTES);
                out.fixed(fingerprint, FINGERPRINT_BYTES);
                out.fixed(Origins.dayOf(copy.origin()), 1);
            }
        }
    }
}
