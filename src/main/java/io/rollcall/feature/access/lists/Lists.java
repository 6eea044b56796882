package io.rollcall.feature.access.lists;

import io.rollcall.feature.access.ip.Ip;
import io.rollcall.platform.ids.UserId;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An app's blacklist and whitelist in memory. One thread writes; any may read, and none waits. */
public final class Lists {
    private final NavigableMap<String, Entry> entries = new ConcurrentSkipListMap<>();
    private final ListIndex whitelist = new ListIndex();
    private final ListIndex blacklist = new ListIndex();
    private final AtomicLong bytes = new AtomicLong();
    private final Clock clock;

    public Lists(Clock clock) {
        this.clock = clock;
    }

    /** The first match decides: whitelisted user, blacklisted user, whitelisted address, blacklisted address. */
    public Verdict check(@Nullable Ip address, @Nullable UserId user) {
        Rule rule = null;
        if (user != null) {
            rule = whitelist.match(user, clock);
            rule = rule != null ? rule : blacklist.match(user, clock);
        }
        if (rule == null && address != null) {
            rule = whitelist.match(address, clock);
            rule = rule != null ? rule : blacklist.match(address, clock);
        }
        return Verdict.by(rule);
    }

    public boolean holds(ListName list, UserId user) {
        return rule(list, user) != null;
    }

    /** The rule in force by which a user is on a list. */
    public @Nullable Rule rule(ListName list, UserId user) {
        return index(list).match(user, clock);
    }

    public void put(Entry entry) {
        index(entry.list()).put(entry);
        Entry replaced = entries.put(entry.field(), entry);
        bytes.addAndGet(entry.bytes() - (replaced == null ? 0 : replaced.bytes()));
    }

    public void remove(String field) {
        Entry entry = entries.remove(field);
        if (entry != null) {
            index(entry.list()).remove(entry);
            bytes.addAndGet(-entry.bytes());
        }
    }

    @Nullable
    public Entry get(String field) {
        return entries.get(field);
    }

    public int size() {
        return entries.size();
    }

    public long bytes() {
        return bytes.get();
    }

    public Collection<Entry> entries() {
        return entries.values();
    }

    /** One list's entries in the order of their fields, from {@code field} on. */
    public Collection<Entry> from(ListName list, String field) {
        return entries.subMap(field, true, list + ";", false).values();
    }

    public List<Feed> feeds(ListName list) {
        return index(list).feeds();
    }

    public List<Feed> feeds() {
        return Stream.concat(whitelist.feeds().stream(), blacklist.feeds().stream())
                .toList();
    }

    private ListIndex index(ListName list) {
        return list == ListName.WHITELIST ? whitelist : blacklist;
    }
}
