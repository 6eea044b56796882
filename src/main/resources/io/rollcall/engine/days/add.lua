#!lua
-- Adds a piece to a slice.
--include engine/days/adding.lua
add_from_arguments(true)
