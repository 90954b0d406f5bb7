// The game that Lua calls: through Lua's C API, or through the FFI where LuaJIT compiles.

#include <lauxlib.h>
#include <math.h>

static double xs[100001], ys[100001];

double x_of(int me) { return xs[me]; }
double y_of(int me) { return ys[me]; }
void push(int me, double x, double y) { xs[me] += x, ys[me] += y; }
double distance(int me, int other) { return fabs(xs[me] - xs[other]) + fabs(ys[me] - ys[other]); }

static int call_x_of(lua_State *L) { return lua_pushnumber(L, xs[luaL_checkinteger(L, 1)]), 1; }
static int call_y_of(lua_State *L) { return lua_pushnumber(L, ys[luaL_checkinteger(L, 1)]), 1; }
static int call_push(lua_State *L) { return push(luaL_checkinteger(L, 1), luaL_checknumber(L, 2), luaL_checknumber(L, 3)), 0; }
static int call_distance(lua_State *L) { return lua_pushnumber(L, distance(luaL_checkinteger(L, 1), luaL_checkinteger(L, 2))), 1; }

int open_host(lua_State *L) {
  const luaL_Reg functions[] = {{"x_of", call_x_of}, {"y_of", call_y_of}, {"push", call_push}, {"distance", call_distance}, {0}};
  lua_newtable(L);
  luaL_setfuncs(L, functions, 0);
  return 1;
}
