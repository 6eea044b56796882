/** Kept events as packed bytes, and the rule by which their repeats count once. Nothing here knows of Redis. */
package io.rollcall.engine.kept.blocks;
