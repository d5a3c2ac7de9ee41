from artwork import horror_pictures, horror_sounds, horror_walls, maze_pictures, maze_sounds, maze_walls

for part in (horror_pictures, horror_sounds, horror_walls, maze_pictures, maze_sounds, maze_walls):
    part.make()
