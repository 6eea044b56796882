package io.rollcall.feature.access;

import io.rollcall.engine.bitmap.BitmapBody;
import io.rollcall.feature.access.lists.Entry;
import io.rollcall.feature.access.lists.ListName;
import io.rollcall.feature.access.lists.Lists;
import io.rollcall.feature.access.lists.UserBlock;
import io.rollcall.platform.app.App;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Lists the users of an uploaded Redis bitmap. It is read to its end first, so one that is refused changes nothing. */
@Singleton
record UserBitmaps(StoredLists stored, ListCaches caches, ListedUsers listedUsers) {
    /** Blocks, and returns the number of users in the bitmap. */
    long add(App app, ListName list, BitmapBody body) {
        Upload upload = new Upload(caches.refresh(app), list);
        long users = body.forEachId(upload::add);
        upload.closeBlock();
        for (UserBlock block : upload.blocks) {
            stored.update(app, block.field(), before -> Optional.of(merged(before.orElse(null), block)));
            listedUsers.addAll(app, block);
        }
        caches.refresh(app);
        return users;
    }

    private static UserBlock merged(@Nullable Entry before, UserBlock block) {
        return before instanceof UserBlock held ? held.with(block) : block;
    }

    /** Cuts rising ids into blocks, and stops as soon as they would not fit beside what is listed. */
    private final class Upload {
        private final Lists lists;
        private final ListName list;
        private final List<UserBlock> blocks = new ArrayList<>();
        private @Nullable UserBlock open;
        private long growth;

        Upload(Lists lists, ListName list) {
            this.lists = lists;
            this.list = list;
        }

        void add(long id) {
            if (open == null || open.start() != UserBlock.startOf(id)) {
                closeBlock();
                open = new UserBlock(list, UserBlock.startOf(id), new RoaringBitmap());
            }
            open.offsets().add((int) (id - open.start()));
        }

        void closeBlock() {
            if (open != null) {
                Entry held = lists.get(open.field());
                growth += merged(held, open).bytes() - (held == null ? 0 : held.bytes());
                caches.checkRoom(growth);
                blocks.add(open);
                open = null;
            }
        }
    }
}
