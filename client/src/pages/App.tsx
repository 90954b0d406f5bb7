import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { Route } from "wouter";
import { sessionQuery, UserContext } from "../api/session";

const LogIn = lazy(() => import("./LogIn"));
const ScriptPage = lazy(() => import("./ScriptPage"));

export function App() {
  const { data: user } = useQuery(sessionQuery);
  if (user === undefined) return null;
  return (
    <Suspense>
      {user ? (
        <UserContext key={user.id} value={user}>
          <Route path="/projects/:project/scripts/:script" component={ScriptPage} />
        </UserContext>
      ) : (
        <LogIn />
      )}
    </Suspense>
  );
}
