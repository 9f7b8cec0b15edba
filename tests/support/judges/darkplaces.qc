// Game code for DarkPlaces that writes down what the engine makes of one model, and does no more.
// The engine's own command `modeldecompile` tells only the first frame.

float time;
.float modelindex, frame, frame1time;

void(entity thing, string name) setmodel = #3;
entity() spawn = #14;
string(string name) precache_model = #20;
float(string name, float mode) fopen = #110;
void(float file) fclose = #111;
string(float file) fgets = #112;
void(float file, string text) fputs = #113;
float(float model, string name) frameforname = #276;
float(float model, float number) frameduration = #277;
float(entity thing, float surface) getsurfacenumpoints = #434;
string(entity thing, float surface) getsurfacetexture = #437;
string(string name) cvar_string = #448;
vector(entity thing, float surface, float point, float what) getsurfacepointattribute = #486;
string(string format, ...) sprintf = #627;
float(entity thing, float surface) getsurfacenumtriangles = #628;
vector(entity thing, float surface, float number) getsurfacetriangle = #629;

float READ = 0, WRITE = 2;
float POSITION = 0, NORMAL = 3, UV = 4;

void(float file, entity thing, float what) write_points = {
    local float point, count;
    count = getsurfacenumpoints(thing, 0);
    for (point = 0; point < count; point = point + 1) {
        fputs(file, sprintf("%.9v\n", getsurfacepointattribute(thing, 0, point, what)));
    }
};

void(entity thing) write_surface = {
    local float file, number;
    file = fopen("triangles", WRITE);
    for (number = 0; number < getsurfacenumtriangles(thing, 0); number = number + 1) {
        fputs(file, sprintf("%v\n", getsurfacetriangle(thing, 0, number)));
    }
    fclose(file);
    file = fopen("uvs", WRITE);
    write_points(file, thing, UV);
    fclose(file);
    file = fopen("texture", WRITE);
    fputs(file, getsurfacetexture(thing, 0));
    fclose(file);
};

// A frame group has one number, and is played for as long as it lasts, ten poses a second.
void(entity thing) write_frames = {
    local float lengths, positions, normals, seconds, played;
    lengths = fopen("lengths", WRITE);
    positions = fopen("positions", WRITE);
    normals = fopen("normals", WRITE);
    for (thing.frame = 0; frameduration(thing.modelindex, thing.frame) > 0;) {
        seconds = frameduration(thing.modelindex, thing.frame);
        fputs(lengths, sprintf("%g\n", seconds));
        for (played = 0; played < seconds - 0.01; played = played + 0.1) {
            thing.frame1time = time - played;
            write_points(positions, thing, POSITION);
            write_points(normals, thing, NORMAL);
        }
        thing.frame = thing.frame + 1;
    }
    fclose(lengths);
    fclose(positions);
    fclose(normals);
};

// The engine can't list the names of frames, but it can find a frame by its name.
void(entity thing) write_numbers = {
    local float names, numbers;
    local string name;
    names = fopen("names", READ);
    numbers = fopen("numbers", WRITE);
    for (name = fgets(names); name != ""; name = fgets(names)) {
        fputs(numbers, sprintf("%g\n", frameforname(thing.modelindex, name)));
    }
    fclose(names);
    fclose(numbers);
};

// The engine calls this when it starts the map.
void() worldspawn = {
    local entity thing;
    thing = spawn();
    setmodel(thing, precache_model(cvar_string("judged_model")));
    write_surface(thing);
    write_frames(thing);
    write_numbers(thing);
};

// It would call this on each tick, and stops if there is none.
void() StartFrame = {};
