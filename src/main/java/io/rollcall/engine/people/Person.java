package io.rollcall.engine.people;

import io.rollcall.platform.ids.UserId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Someone with all their ids.
 *
 * @param user an anonymous id, for a visitor who is not linked
 * @param linked the ids that are linked to the user, the earliest first
 */
public record Person(UserId user, List<UserId> linked) {
    /** The user's id as an answer gives it, which is null for a visitor. */
    public @Nullable String userId() {
        return user instanceof UserId.Anonymous ? null : user.text();
    }

    /** Their other ids as an answer gives them. */
    public List<String> anonymousIds() {
        return (userId() == null ? Stream.of(user) : linked.stream())
                .map(UserId::text)
                .distinct()
                .toList();
    }
}
