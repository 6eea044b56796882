/** Moves what was written under a linked id to its user, and takes links back. */
package io.rollcall.engine.merging;
