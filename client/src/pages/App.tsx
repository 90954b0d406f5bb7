import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Redirect, Route, Switch } from "wouter";
import { endOutage } from "../api/causes";
import { queryClient } from "../api/client";
import { projectQuery, registryQuery } from "../api/queries";
import { sessionQuery, type User, UserContext } from "../api/session";
import { useGuide } from "../shell/guiding";
import { forgetOthers } from "../shell/logOut";
import { Missing, Unavailable } from "../shell/Page";
import { preventAccidents } from "../ui/accidents";
import { dismissQuestion, QuestionDialog } from "../ui/Dialog";
import { Boundary, Loaded, lazy } from "../ui/states";
import { dismissToast, Toast } from "../ui/toast";
import { ProjectScope } from "./project/ProjectScope";

const LogIn = lazy(() => import("../shell/LogIn"));
const Guide = lazy(() => import("../shell/Guide"));
const Join = lazy(() => import("./account/Join"));
const AccountPage = lazy(() => import("./account/AccountPage"), Unavailable);
const UsersPage = lazy(() => import("./account/UsersPage"), Unavailable);
const ProjectsPage = lazy(() => import("./projects/ProjectsPage"), Unavailable);
const OverviewPage = lazy(() => import("./project/OverviewPage"), Unavailable);
const ScriptPage = lazy(() => import("./project/ScriptPage"), Unavailable);
const TextPage = lazy(() => import("./text/TextPage"), Unavailable);
const ReleasesPage = lazy(() => import("./releases/ReleasesPage"), Unavailable);
const PlayReleasePage = lazy(() => import("./releases/PlayReleasePage"), Unavailable);
const HistoryPage = lazy(() => import("./history/HistoryPage"), Unavailable);
const ScenesPage = lazy(() => import("./project/ScenesPage"), Unavailable);
const PlayPage = lazy(() => import("./project/PlayPage"), Unavailable);
const JoinClass = lazy(() => import("../classes/JoinPage"));
const ClassesPage = lazy(() => import("../classes/ClassesPage"), Unavailable);
const ClassPage = lazy(() => import("../classes/class/ClassPage"), Unavailable);
const AssignmentPage = lazy(() => import("../classes/assignment/AssignmentPage"), Unavailable);
const BlocksPage = lazy(() => import("./blocks/BlocksPage"), Unavailable);

/** Asks at once for all that the first page needs, which drawing would find out one round trip at a time. */
export function preload(path: string): void {
  queryClient.prefetchQuery(sessionQuery);
  if (path.startsWith("/assignments/")) AssignmentPage.preload();
  const [, project, section] = /^\/projects\/([\w-]+)(?:\/(\w+))?/.exec(path) ?? [];
  if (!project) return;
  queryClient.prefetchQuery(projectQuery(project));
  if (!section) OverviewPage.preload();
  if (section !== "scripts") return;
  ScriptPage.preload();
  queryClient.prefetchQuery(registryQuery(project));
}

export function App() {
  const session = useQuery(sessionQuery);
  const userId = session.data?.id;
  useEffect(() => {
    if (userId) forgetOthers(userId).catch(console.warn);
  }, [userId]);
  useEffect(preventAccidents, []);
  useEffect(() => {
    const listening = new AbortController();
    addEventListener("online", endOutage, { signal: listening.signal });
    // A question belongs to the page that asked it.
    addEventListener("popstate", dismissQuestion, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return (
    <Boundary>
      <Switch>
        <Route path="/setup">
          <Join asAdmin />
        </Route>
        <Route path="/join">
          <Join />
        </Route>
        <Route path="/classes/join" component={JoinClass} />
        <Route>
          {/* The form stands in for whatever page was asked for, so logging in goes straight there. */}
          <Loaded query={session}>{(user) => (user ? <LoggedIn key={user.id} user={user} /> : <LogIn />)}</Loaded>
        </Route>
      </Switch>
    </Boundary>
  );
}

function OpenGuide() {
  return useGuide().isOpen && <Guide />;
}

function LoggedIn({ user }: { user: User }) {
  useEffect(() => {
    // A late failure of the last person's is not for this one.
    dismissToast();
    // Log out must be able to show the form while offline.
    LogIn.preload();
    // Offline, the work simply waits.
    const send = (): void =>
      void import("../sync").then(({ sendUnsentWork }) => sendUnsentWork(user.id)).catch(console.warn);
    send();
    addEventListener("online", send);
    return () => {
      removeEventListener("online", send);
      dismissQuestion();
      dismissToast();
    };
  }, [user.id]);
  return (
    <UserContext value={user}>
      <Switch>
        <Route path="/" component={user.kind === "member" ? ProjectsPage : ClassesPage} />
        <Route path="/projects" component={ProjectsPage} />
        <Route path="/classes" component={ClassesPage} />
        <Route path="/classes/:class/:section?" component={ClassPage} />
        <Route path="/assignments/:assignment/:section?" component={AssignmentPage} />
        <Route path="/account" component={AccountPage} />
        {user.admin && <Route path="/users" component={UsersPage} />}
        <Route path="/login">
          <Redirect to="/" replace />
        </Route>
        <Route path="/projects/:project/*?">
          {({ project }) => (
            <ProjectScope key={project} id={project}>
              <Switch>
                <Route path="/projects/:project" component={OverviewPage} />
                <Route path="/projects/:project/scripts/:script" component={ScriptPage} />
                <Route path="/projects/:project/blocks/:category?" component={BlocksPage} />
                <Route path="/projects/:project/scenes" component={ScenesPage} />
                <Route path="/projects/:project/play" component={PlayPage} />
                <Route path="/projects/:project/text" component={TextPage} />
                <Route path="/projects/:project/history" component={HistoryPage} />
                <Route path="/projects/:project/releases" component={ReleasesPage} />
                <Route path="/projects/:project/releases/:release" component={PlayReleasePage} />
                <Missing what="page" />
              </Switch>
            </ProjectScope>
          )}
        </Route>
        <Missing what="page" />
      </Switch>
      <OpenGuide />
      <QuestionDialog />
      <Toast />
    </UserContext>
  );
}
