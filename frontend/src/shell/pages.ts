// Every page, by its address. A page whose address ends in `*?` routes what lies beneath it.
import { BookOpen, ChartLine, Library, type LucideIcon, Microscope, Sun, Swords, Target } from "lucide-preact";
import type { ComponentType } from "preact";
import { AnalysePage } from "@/pages/analyse/AnalysePage";
import { GamesPage } from "@/pages/games/GamesPage";
import { Home } from "@/pages/home/Home";
import { OpeningsPage } from "@/pages/openings/OpeningsPage";
import { PeoplePage } from "@/pages/people/PeoplePage";
import { PlayPage } from "@/pages/play/PlayPage";
import { PracticePage } from "@/pages/practice/PracticePage";
import { ReportPage } from "@/pages/report/ReportPage";
import { ReviewPage } from "@/pages/review/ReviewPage";
import { SetupPage } from "@/pages/setup/SetupPage";

export const PAGES: [path: string, page: ComponentType][] = [
  ["/", Home],
  ["/play/*?", PlayPage],
  ["/analyse/:id?", AnalysePage],
  ["/setup", SetupPage],
  ["/games", GamesPage],
  ["/review/:id", ReviewPage],
  ["/report/*?", ReportPage],
  ["/openings/*?", OpeningsPage],
  ["/practice/*?", PracticePage],
  ["/people/*?", PeoplePage],
];

interface Section {
  name: string;
  href: string;
  icon: LucideIcon;
  /** Another address that belongs to it. */
  also?: string;
}

export const SECTIONS: Section[] = [
  { name: "Today", href: "/", icon: Sun },
  { name: "Play", href: "/play", icon: Swords },
  { name: "Practice", href: "/practice", icon: Target },
  { name: "Openings", href: "/openings", icon: BookOpen },
  { name: "Analyse", href: "/analyse", icon: Microscope, also: "/setup" },
  { name: "Games", href: "/games", icon: Library, also: "/review" },
  { name: "Report", href: "/report", icon: ChartLine },
];
