package io.rollcall.feature.flags;

import java.util.List;

/** The names of an app's or a user's flags. */
public record FlagList(List<String> flags) {
    static FlagList of(List<Flag> flags) {
        return new FlagList(flags.stream().map(Flag::name).toList());
    }
}
