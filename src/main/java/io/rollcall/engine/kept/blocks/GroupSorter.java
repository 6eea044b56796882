package io.rollcall.engine.kept.blocks;

import io.rollcall.engine.model.EventIds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Gathers the copies of one slice in any order, in columns, and gives them back as groups in their order. */
public final class GroupSorter {
    /** What one copy takes in the columns. */
    private static final int COPY_BYTES = 48;

    /** A user's offset and a time take 49 bits, which leaves too few for an index. So each is sorted on its own. */
    private long[] usersAndIndexes = new long[4];

    private int[] times = new int[4];
    private long[] amounts = new long[4];
    private long[] hashes = new long[4];
    private long[] ids = new long[4];

    /** A copy's times, negated if it is outdone. */
    private int[] counts = new int[4];

    private String[] origins = new String[4];
    private List<?>[] combinations = new List<?>[4];
    private int size;

    public void add(int user, int time, long amount, long hash, List<String> parts, Copy copy) {
        if (size == times.length) {
            grow(size + size / 2);
        }
        combinations[size] = parts;
        usersAndIndexes[size] = (long) user << Integer.SIZE | size;
        times[size] = time;
        amounts[size] = amount;
        hashes[size] = hash;
        ids[size] = copy.id();
        counts[size] = copy.outdone() ? -copy.times() : copy.times();
        origins[size++] = copy.origin();
    }

    /** About the heap that it holds, without the names and tags, which slices share. */
    public long bytes() {
        return 256 + (long) COPY_BYTES * times.length;
    }

    /**
     * Gives the groups, once.
     *
     * @param adding whether equal copies that have no id of the sender's are so many events, and no repeats
     */
    public void sort(boolean adding, Consumer<Group> taker) {
        long[] order = usersAndIndexes;
        Arrays.sort(order, 0, size);
        for (int from = 0, to; from < size; from = to) {
            int user = (int) (order[from] >>> Integer.SIZE);
            to = endOfRun(from, size);
            for (int i = from; i < to; i++) {
                order[i] = (long) times[(int) order[i]] << Integer.SIZE | (int) order[i];
            }
            Arrays.sort(order, from, to);
            for (int tie = from, after; tie < to; tie = after) {
                after = endOfRun(tie, to);
                if (after == tie + 1) {
                    taker.accept(group(user, (int) order[tie]));
                } else {
                    sortTies(user, tie, after, adding, taker);
                }
            }
        }
    }

    private int endOfRun(int from, int limit) {
        int to = from + 1;
        while (to < limit && usersAndIndexes[to] >>> Integer.SIZE == usersAndIndexes[from] >>> Integer.SIZE) {
            to++;
        }
        return to;
    }

    private void sortTies(int user, int from, int to, boolean adding, Consumer<Group> taker) {
        Integer[] ties = new Integer[to - from];
        Arrays.setAll(ties, i -> (int) usersAndIndexes[from + i]);
        Arrays.sort(ties, this::compare);
        for (int first = 0, after; first < ties.length; first = after) {
            after = first + 1;
            while (after < ties.length && compare(ties[first], ties[after]) == 0) {
                after++;
            }
            Group group = group(user, ties[first]);
            taker.accept(after == first + 1 ? group : group.with(united(ties, first, after, adding)));
        }
    }

    private List<Copy> united(Integer[] equal, int from, int to, boolean adding) {
        Map<Copy, Integer> sums = new HashMap<>();
        for (int n = from; n < to; n++) {
            Copy copy = copy(equal[n]);
            sums.merge(
                    new Copy(copy.origin(), copy.id(), 1, copy.outdone()),
                    copy.times(),
                    adding && !EventIds.isGiven(copy.id()) ? Integer::sum : Math::max);
        }
        List<Copy> copies = new ArrayList<>(sums.size());
        sums.forEach((copy, sum) -> copies.add(new Copy(copy.origin(), copy.id(), sum, copy.outdone())));
        return copies;
    }

    private int compare(int a, int b) {
        return amounts[a] != amounts[b] ? Long.compare(amounts[a], amounts[b]) : Long.compare(hashes[a], hashes[b]);
    }

    @SuppressWarnings("unchecked") // Java has no array of List<String>.
    private Group group(int user, int i) {
        return new Group(user, times[i], amounts[i], hashes[i], (List<String>) combinations[i], List.of(copy(i)));
    }

    private Copy copy(int i) {
        return new Copy(origins[i], ids[i], Math.abs(counts[i]), counts[i] < 0);
    }

    private void grow(int length) {
        usersAndIndexes = Arrays.copyOf(usersAndIndexes, length);
        times = Arrays.copyOf(times, length);
        amounts = Arrays.copyOf(amounts, length);
        hashes = Arrays.copyOf(hashes, length);
        ids = Arrays.copyOf(ids, length);
        counts = Arrays.copyOf(counts, length);
        origins = Arrays.copyOf(origins, length);
        combinations = Arrays.copyOf(combinations, length);
    }
}
