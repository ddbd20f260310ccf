import { Compass, Lock, Menu, Search } from "lucide-react";
import { lazy, Suspense, useEffect, useState } from "react";
import { Navigate, Route, Routes, useLocation } from "react-router";
import { useCan } from "@/api/session";
import { useSettings } from "@/api/settings";
import { SendingNotice } from "@/features/launches/sending-notice";
import { Page } from "@/kit/page";
import { Empty, Failure } from "@/kit/states";
import { ZoneProvider } from "@/kit/time/zone";
import { ButtonLink, IconButton } from "@/kit/ui/button";
import { ConnectionNotice } from "./connection-notice";
import { CrashGuard } from "./crash-guard";
import { SCREENS } from "./screens";
import { useShortcuts } from "./shortcuts";
import { Brand, Sidebar } from "./sidebar";

const Palette = lazy(() => import("./palette"));
const ShortcutHelp = lazy(() => import("./shortcut-help"));
const Dialog = lazy(async () => ({ default: (await import("@/kit/ui/dialog")).Dialog }));

export type Overlay = "palette" | "help" | "menu";

export function Shell() {
  const { pathname } = useLocation();
  const settings = useSettings();
  const [overlay, show] = useState<Overlay>();
  const close = () => show(undefined);
  useShortcuts(show);
  useEffect(() => void scrollTo(0, 0), [pathname]);

  return (
    <div className="lg:pl-52">
      <a href="#screen" className="bg-card fixed -top-20 left-2 z-50 rounded-md p-2 focus:top-2">
        Skip to the content
      </a>
      <aside className="bg-card fixed inset-y-0 left-0 w-52 border-r max-lg:hidden">
        <Sidebar show={show} />
      </aside>
      <header className="bg-card sticky top-0 z-30 flex h-12 items-center gap-1 border-b px-1.5 lg:hidden">
        <IconButton label="Open the navigation" icon={Menu} onClick={() => show("menu")} />
        <Brand />
        <IconButton label="Search" icon={Search} className="ml-auto" onClick={() => show("palette")} />
      </header>
      <main id="screen" tabIndex={-1} className="outline-none">
        <SendingNotice />
        <ConnectionNotice />
        {settings.data ? (
          <ZoneProvider fallback={settings.data.default_timezone}>
            <CrashGuard place={pathname}>
              <Suspense>
                <Screens />
              </Suspense>
            </CrashGuard>
          </ZoneProvider>
        ) : (
          settings.error && <Failure error={settings.error} retry={settings.refetch} />
        )}
      </main>
      <Suspense>
        {overlay === "palette" && <Palette show={show} />}
        {overlay === "help" && <ShortcutHelp onClose={close} />}
        {overlay === "menu" && (
          <Dialog bare title="Navigation" placement="left" onClose={close}>
            <Sidebar show={show} />
          </Dialog>
        )}
      </Suspense>
    </div>
  );
}

function Screens() {
  const can = useCan();
  const home = <ButtonLink to="/">Go to the cockpit</ButtonLink>;
  const forbidden = (
    <Page title="Not allowed">
      <Empty icon={Lock} title="Your role cannot open this screen" action={home}>
        An admin can change your role under Users and roles.
      </Empty>
    </Page>
  );
  const unknown = (
    <Page title="Not found">
      <Empty icon={Compass} title="There is no screen at this address" action={home}>
        Check the link, or search with Ctrl+K.
      </Empty>
    </Page>
  );
  return (
    <Routes>
      {SCREENS.map(({ path, permission, View }) => (
        <Route key={path} path={path} element={can(permission) ? <View /> : forbidden} />
      ))}
      <Route path="/sign-in" element={<Navigate to="/" replace />} />
      <Route path="*" element={unknown} />
    </Routes>
  );
}
