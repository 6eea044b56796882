package io.rollcall.engine.kept;

import io.rollcall.engine.kept.blocks.Copy;
import io.rollcall.engine.kept.blocks.Group;
import io.rollcall.engine.kept.blocks.KeptBlock;
import io.rollcall.engine.model.EventIds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A block of a slice, as its field in the slice's hash describes it. A <i>run</i> is blocks that were written together,
 * and whose groups go on in order from one to the next. Different runs may repeat each other.
 *
 * @param flags some of the letters below
 * @param place {@link #IN_FIELD}, {@link #IN_KEY}, or the name of a file in the archive, a slash and an offset
 * @param refusedBytes what Redis has put after the block: the places of the copies whose ids it refused
 */
public record StoredBlock(
        String run,
        int number,
        int firstUser,
        int lastUser,
        int headEnd,
        int bodyEnd,
        int bytes,
        String flags,
        String place,
        int refusedBytes) {
    static final String IN_FIELD = "";
    static final String IN_KEY = "k";

    private static final String HAS_IDS = "i";
    private static final String HAS_OUTDONE = "o";
    private static final String GOES_ON = "g";

    /** A larger block gets a key of its own, so that its first parts can be read alone. */
    private static final int MAX_FIELD_BYTES = 4096;

    /** @param goesOn whether its first group is the rest of the last one of the block before */
    static StoredBlock of(String run, int number, List<Group> groups, KeptBlock block, boolean goesOn) {
        boolean ids = false;
        boolean outdone = false;
        for (Group group : groups) {
            for (Copy copy : group.copies()) {
                ids |= EventIds.isGiven(copy.id());
                outdone |= copy.outdone();
            }
        }
        return new StoredBlock(
                run,
                number,
                groups.get(0).user(),
                groups.get(groups.size() - 1).user(),
                block.headEnd(),
                block.bodyEnd(),
                block.content().length,
                (ids ? HAS_IDS : "") + (outdone ? HAS_OUTDONE : "") + (goesOn ? GOES_ON : ""),
                block.content().length > MAX_FIELD_BYTES ? IN_KEY : IN_FIELD,
                0);
    }

    static StoredBlock parse(String field) {
        String[] words = field.split(":", -1);
        int[] numbers = new int[7];
        for (int i = 1; i < numbers.length; i++) {
            numbers[i] = Integer.parseInt(words[i]);
        }
        return new StoredBlock(
                words[0],
                numbers[1],
                numbers[2],
                numbers[3],
                numbers[4],
                numbers[5],
                numbers[6],
                words[7],
                words[8],
                Integer.parseInt(words[9]));
    }

    /** A slice's runs, each in its order. Runs that share no user make one. */
    public static List<List<StoredBlock>> runs(List<StoredBlock> blocks) {
        List<StoredBlock> byUser = new ArrayList<>(blocks);
        byUser.sort(Comparator.comparingInt(StoredBlock::firstUser).thenComparingInt(StoredBlock::number));
        for (int i = 1; i < byUser.size(); i++) {
            StoredBlock before = byUser.get(i - 1);
            if (before.lastUser >= byUser.get(i).firstUser && !before.run.equals(byUser.get(i).run)) {
                return List.copyOf(byUser.stream()
                        .collect(Collectors.groupingBy(StoredBlock::run))
                        .values());
            }
        }
        return byUser.isEmpty() ? List.of() : List.of(byUser);
    }

    /** Whether each group of some runs lies in one place, so that the counts in their blocks hold. */
    public static boolean arePacked(List<List<StoredBlock>> runs) {
        return runs.size() <= 1
                && runs.stream()
                        .flatMap(List::stream)
                        .noneMatch(block -> block.refusedBytes > 0 || block.flags.contains(GOES_ON));
    }

    public String field() {
        return fieldStart() + refusedBytes;
    }

    /** Its field but for the last number, which the script that adds it works out. */
    String fieldStart() {
        return Stream.of(run, number, firstUser, lastUser, headEnd, bodyEnd, bytes, flags, place, "")
                .map(String::valueOf)
                .collect(Collectors.joining(":"));
    }

    StoredBlock in(String file, int offset) {
        return new StoredBlock(
                run, number, firstUser, lastUser, headEnd, bodyEnd, bytes, flags, file + "/" + offset, 0);
    }

    public boolean isArchived() {
        return place.length() > IN_KEY.length();
    }

    public boolean hasIds() {
        return flags.contains(HAS_IDS);
    }

    public boolean hasOutdone() {
        return refusedBytes > 0 || flags.contains(HAS_OUTDONE);
    }

    String file() {
        return place.substring(0, place.indexOf('/'));
    }

    int offset() {
        return Integer.parseInt(place, place.indexOf('/') + 1, place.length(), 10);
    }
}
