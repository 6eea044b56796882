package io.rollcall.upgrade;

/** The same upgrade from the first release, whose days must be converted. */
class Version1UpgradeIT extends UpgradeIT {
    @Override
    int version() {
        return 1;
    }
}
